"""Pairs a Wii Balance Board through BlueZ, whose own plug-in supplies the PIN."""

import logging
import time
from collections.abc import Callable
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

log = logging.getLogger(__name__)

BOARD_NAME = "Nintendo RVL-WBC-01"
ADAPTER = "org.bluez.Adapter1"
DEVICE = "org.bluez.Device1"
POLL_S = 0.3
RETRY_S = 3.0
REPLY_TIMEOUT_S = 30.0


def keep_pairing(wanted: Callable[[], bool]) -> None:
    """Tries to pair until it succeeds, or is no longer wanted."""
    logged = False
    while wanted():
        try:
            with open_dbus_connection("SYSTEM") as bus:  # BlueZ ends the search when this closes
                _pair(bus, wanted)
            return
        except (OSError, DBusErrorResponse) as error:
            if not logged:
                log.warning("The balance board could not be paired: %s", error)
            logged = True
            time.sleep(RETRY_S)


def _pair(bus: DBusConnection, wanted: Callable[[], bool]) -> None:
    adapter = next(iter(_objects(bus, ADAPTER)), None)
    if adapter is None:
        raise OSError("there is no Bluetooth adapter")
    for switch in ("Powered", "Pairable"):  # unless pairable, the key is not kept
        _switch_on(bus, adapter, ADAPTER, switch)
    _call(bus, adapter, ADAPTER, "SetDiscoveryFilter", "a{sv}", {"Transport": ("s", "bredr")})
    _call(bus, adapter, ADAPTER, "StartDiscovery")
    if board := _await_board(bus, adapter, wanted):
        _call(bus, adapter, ADAPTER, "StopDiscovery")
        _switch_on(bus, board, DEVICE, "Trusted")
        # It switches off within seconds unless connected, and only then will its power button reconnect it.
        for method in ("Pair", "Connect"):
            _call(bus, board, DEVICE, method)


def _await_board(bus: DBusConnection, adapter: str, wanted: Callable[[], bool]) -> str | None:
    """Waits for a board that is asking to pair, and returns its path.

    Only such a board has a signal strength, so a working pairing is never undone.
    """
    while wanted():
        for path, device in _objects(bus, DEVICE).items():
            if device.get("Name") == BOARD_NAME and "RSSI" in device:
                if not device.get("Paired"):
                    return path
                _call(bus, adapter, ADAPTER, "RemoveDevice", "o", path)
        time.sleep(POLL_S)
    return None


def _objects(bus: DBusConnection, interface: str) -> dict[str, dict[str, Any]]:
    (objects,) = _call(bus, "/", "org.freedesktop.DBus.ObjectManager", "GetManagedObjects")
    return {
        path: {name: value for name, (_, value) in interfaces[interface].items()}
        for path, interfaces in objects.items()
        if interface in interfaces
    }


def _switch_on(bus: DBusConnection, path: str, interface: str, name: str) -> None:
    _call(bus, path, "org.freedesktop.DBus.Properties", "Set", "ssv", interface, name, ("b", True))


def _call(
    bus: DBusConnection, path: str, interface: str, method: str, signature: str = "", *body: Any
) -> Any:
    message = new_method_call(DBusAddress(path, "org.bluez", interface), method, signature or None, body)
    return unwrap_msg(bus.send_and_get_reply(message, timeout=REPLY_TIMEOUT_S))
