"""`python -m aurocs`."""

from aurocs._cli.app import main_as_process

if __name__ == "__main__":
    main_as_process()
