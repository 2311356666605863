from collections import Counter

from courselight.services.privacy.inventory import KIND_OF_TABLE, KINDS
from courselight.store.migrate import declared_schema


def test_every_table_belongs_to_one_kind_of_data():
    listed = Counter(table for kind in KINDS for table in kind.tables)
    assert listed == Counter(list(declared_schema().tables)), "see services/privacy/inventory.py"


def test_no_table_that_refers_to_a_person_is_called_impersonal():
    for name, table in declared_schema().tables.items():
        if any(key.column.table.name in ("people", "memberships") for key in table.foreign_keys):
            assert KIND_OF_TABLE[name].personal, name
