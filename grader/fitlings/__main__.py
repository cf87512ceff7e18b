from fitlings.cli import main

main()
