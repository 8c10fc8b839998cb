module example.com/forgivingtestmain

go 1.22
