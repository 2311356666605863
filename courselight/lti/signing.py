"""An RS256 key pair and the tokens that it signs."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

_TOKEN_SECONDS = 300
BACKDATED_SECONDS = 30  # Moodle refuses a token issued even a second ahead of its own clock


@dataclass(frozen=True)
class SigningKey:
    kid: str
    private: rsa.RSAPrivateKey

    @classmethod
    def generate(cls) -> Self:
        return cls(secrets.token_hex(12), rsa.generate_private_key(65537, 2048))

    @classmethod
    def from_pem(cls, kid: str, pem: str) -> Self:
        # We made this key and it was stored authenticated; checking it again takes 40 ms.
        private = serialization.load_pem_private_key(
            pem.encode(), None, unsafe_skip_rsa_key_validation=True
        )
        assert isinstance(private, rsa.RSAPrivateKey)
        return cls(kid, private)

    @property
    def pem(self) -> str:
        return self.private.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        ).decode()

    @property
    def public_jwk(self) -> dict[str, str]:
        numbers = RSAAlgorithm.to_jwk(self.private.public_key(), as_dict=True)
        about = {"kty": "RSA", "kid": self.kid, "alg": "RS256", "use": "sig"}
        return about | {"n": numbers["n"], "e": numbers["e"]}

    def sign(self, claims: dict[str, Any], now: datetime) -> str:
        seconds = int(now.timestamp())
        times = {"iat": seconds - BACKDATED_SECONDS, "exp": seconds + _TOKEN_SECONDS}
        return jwt.encode(times | claims, self.private, "RS256", {"kid": self.kid})
