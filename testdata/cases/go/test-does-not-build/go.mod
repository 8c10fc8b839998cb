module example.com/testdoesnotbuild

go 1.22
