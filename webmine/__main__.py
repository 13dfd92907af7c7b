from webmine.cli import main

main()
