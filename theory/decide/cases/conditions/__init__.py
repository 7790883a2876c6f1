"""The conditions, sorted by how a case comes to meet them."""
