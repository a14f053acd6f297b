from edge_coach.clinic.usb.export_file import read_export_file


def open_export(path, passphrase):
    export_file = read_export_file(path)
    return export_file.contents(export_file.keys_from(passphrase))
