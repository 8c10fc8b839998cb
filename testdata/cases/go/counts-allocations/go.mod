module example.com/countsallocations

go 1.22
