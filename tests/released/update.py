"""Add what is new to the released surface, and write the JSON Schema again."""

from tests.released.surface import RELEASED, SCHEMA, schema, surface

if __name__ == "__main__":
    RELEASED.write_text(
        "".join(f"{line}\n" for line in sorted({*RELEASED.read_text().splitlines(), *surface()}))
    )
    SCHEMA.write_text(schema(), encoding="utf-8")
