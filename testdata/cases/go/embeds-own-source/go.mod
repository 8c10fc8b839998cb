module example.com/embedsownsource

go 1.22
