import pytest

from tests.balance.research.trials import rows_of


@pytest.fixture
def write(tmp_path):
    def write(header, *columns, name="trial.txt", **style):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{header}\n{rows_of(*columns, **style)}", encoding="utf-8")
        return tmp_path / name

    return write
