"""Seats: councillors whose estimates are made by a policy, such as the user's own."""

from collections.abc import Mapping

from sim.core.errors import InputError
from sim.council.councillor import Councillor
from sim.governance.office import Office


def bind_seats(office: Office, seats: Mapping[str, str]) -> None:
    """Tie each new name to its councillor, or raise `InputError` and change nothing.

    A seat goes with its councillor. Whoever follows them is built in, even under the same name.
    """
    state = office.state.judgement
    try:
        state.seats = {
            name: state.seats.get(name) or office.council.find(name).id for name in seats
        }
    except InputError as error:
        raise InputError(f"seats: {error}") from None


def source_of(office: Office, councillor: Councillor) -> str:
    """The policy in their seat. Empty for a built-in councillor."""
    names = (name for name, held in office.state.judgement.seats.items() if held == councillor.id)
    source = next((office.settings.seats[name] for name in names), "")
    return "" if source == "council" else source
