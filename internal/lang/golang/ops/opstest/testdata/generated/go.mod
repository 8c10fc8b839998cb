module example.com/generated

go 1.13
