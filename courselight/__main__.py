from courselight.cli import main

main()
