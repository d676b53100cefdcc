"""Coin Clusters: a table-top physics sandbox for a café game played with real coins."""
