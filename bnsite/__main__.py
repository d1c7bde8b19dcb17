from bnsite.cli import main

main()
