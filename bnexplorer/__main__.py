from bnexplorer.cli import main

main()
