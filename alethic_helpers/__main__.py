from alethic_helpers.cli import main

main()
