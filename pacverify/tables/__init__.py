"""Reading a user's table: bytes to text (`text`), text to cells (`grid`), cells to bits (`binary`)."""
