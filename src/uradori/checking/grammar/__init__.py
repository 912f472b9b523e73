"""What a sentence says of each of its numbers, as far as that can be told without a parser."""
