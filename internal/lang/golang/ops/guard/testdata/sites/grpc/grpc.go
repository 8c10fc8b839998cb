// Package grpc has the names of some options of gRPC, and of the limits of other servers.
package grpc

import "context"

type Interceptor func(context.Context, any, *string, func(context.Context, any) (any, error)) (any, error)

func UnaryInterceptor(Interceptor) {}

func MaxRecvMsgSize(int) {}

type Conn struct{}

func (*Conn) SetReadLimit(int64) {}

type Config struct{ BodyLimit int }
