"""How the games look: the day's landscape, the pieces on the mirror, and the wreath that counts."""
