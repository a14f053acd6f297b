"""What passes between a device and its clinic on a stick: set-up files, exports, plans and receipts."""
