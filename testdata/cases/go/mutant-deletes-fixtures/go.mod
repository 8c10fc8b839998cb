module example.com/mutantdeletesfixtures

go 1.22
