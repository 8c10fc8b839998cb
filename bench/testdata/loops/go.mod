module loops

go 1.22
