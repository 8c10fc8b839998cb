package web

import "example.com/sites/grpc"

// This file does not import package context, which the woven form needs.
func Options(auth grpc.Interceptor) {
	grpc.UnaryInterceptor(auth) // want attachment "[2]grpc.Interceptor{auth}[1]"
}
