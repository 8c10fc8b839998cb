module example.com/old/v2
