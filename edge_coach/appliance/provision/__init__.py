"""Set-up without a keyboard, from the files on the card's boot partition."""
