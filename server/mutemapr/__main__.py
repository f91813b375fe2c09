from mutemapr.cli.app import main

main()
