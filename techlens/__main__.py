from techlens.cli import main

main()
