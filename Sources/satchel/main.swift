import SatchelCLI

Program.main()
