// Package grpc has the names of gRPC's limit, and of a web socket's.
package grpc

func MaxRecvMsgSize(int) {}

type Conn struct{}

func (*Conn) SetReadLimit(int64) {}

type Config struct{ BodyLimit int }
