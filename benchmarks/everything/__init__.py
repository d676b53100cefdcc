"""Each feature through each interface, beside the least that its job needs."""
