from tests.support.question_files import read

__all__ = ["read"]
