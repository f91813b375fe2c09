from mutemapr_training.cli import main

main()
