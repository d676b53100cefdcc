"""`python -m sandbox` is `coin-clusters`."""

from sandbox.cli import main

if __name__ == "__main__":
    main()
