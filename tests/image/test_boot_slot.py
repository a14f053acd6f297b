import os
import re
import subprocess

import pytest
from image.boot import BOOT_SLOT
from image.shell import RECIPE

from tests.image.tools import need

MIB = 1 << 20


@pytest.fixture
def card(tmp_path):
    (tmp_path / "card").write_bytes(bytes(5 * MIB))
    return tmp_path / "card"


@pytest.fixture(params=["sh", "busybox sh"])
def slot(request, card):
    """Runs boot-slot in each shell: the initramfs uses BusyBox, and RAUC Debian's."""
    shell = request.param.split()
    need(shell[0])

    def ask(command):
        environment = os.environ | {"CARD": str(card)}
        return subprocess.check_output(
            [*shell, BOOT_SLOT, *command.split()], env=environment, text=True
        ).strip()

    return ask


def install(slot, name):
    slot(f"set-state {name} bad")
    slot(f"set-primary {name}")


def boots(slot, count):
    return "".join(slot("choose") for _ in range(count))


def test_a_new_card_boots_its_first_root_and_is_not_written_to(slot, card):
    assert boots(slot, 3) == "AAA"
    assert (slot("get-state A"), slot("get-state B")) == ("good", "bad")
    assert not any(card.read_bytes())


def test_an_update_that_never_proves_itself_gets_two_boots(slot):
    install(slot, "B")
    assert (slot("get-primary"), slot("get-state B")) == ("B", "good")
    assert boots(slot, 4) == "BBAA"


@pytest.mark.parametrize("tries", [1, 2])
def test_an_update_that_proves_itself_stays_and_the_next_falls_back_to_it(slot, tries):
    install(slot, "B")
    boots(slot, tries)
    assert slot("proven") == "A"
    slot("set-state B good")
    assert boots(slot, 3) == "BBB"
    install(slot, "A")
    assert boots(slot, 3) == "AAB"


def test_a_failed_trial_goes_back_at_once(slot):
    install(slot, "B")
    boots(slot, 1)
    slot("set-state B bad")
    assert boots(slot, 1) == "A"


def test_a_half_written_root_is_never_chosen(slot):
    install(slot, "B")
    slot("set-state B bad")
    assert boots(slot, 1) == "A"


def test_the_proven_root_cannot_be_given_up_for_writing(slot):
    with pytest.raises(subprocess.CalledProcessError):
        slot("set-state A bad")


@pytest.mark.parametrize("filling", [b"\xff", b"B 2 ", b"* ", b"\n"])
def test_a_garbled_record_boots_the_first_root(slot, card, filling):
    card.write_bytes(filling * 5 * MIB)
    assert boots(slot, 1) == "A"


def test_the_record_lies_between_the_partition_table_and_the_first_partition(slot, card):
    install(slot, "B")
    first_partition_mib = int(re.search(r"offset = (\d+)M", (RECIPE / "genimage.cfg").read_text())[1])
    assert MIB <= card.read_bytes().index(b"A") <= first_partition_mib * MIB - 512


def test_a_card_that_cannot_be_read_is_not_taken_for_a_new_one(slot, card):
    card.unlink()
    with pytest.raises(subprocess.CalledProcessError):
        slot("get-primary")
