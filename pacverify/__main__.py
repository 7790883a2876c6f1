from pacverify.cli import main

main()
