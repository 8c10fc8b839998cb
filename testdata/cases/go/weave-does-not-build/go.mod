module example.com/weavedoesnotbuild

go 1.22
