module example.com/buildswithownflags

go 1.22
