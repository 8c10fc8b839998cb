module example.com/samefoldernames

go 1.22
