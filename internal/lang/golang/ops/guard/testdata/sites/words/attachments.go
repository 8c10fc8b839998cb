package words

import (
	"example.com/sites/gin"
)

type middleware struct {
	auth           gin.HandlerFunc
	authn          gin.HandlerFunc
	authz          gin.HandlerFunc
	authenticate   gin.HandlerFunc
	authenticator  gin.HandlerFunc
	authentication gin.HandlerFunc
	authorize      gin.HandlerFunc
	authorizer     gin.HandlerFunc
	authorization  gin.HandlerFunc
	jwt            gin.HandlerFunc
	csrf           gin.HandlerFunc
	require        gin.HandlerFunc
	required       gin.HandlerFunc
	protect        gin.HandlerFunc
	protected      gin.HandlerFunc
	admin          gin.HandlerFunc
	permission     gin.HandlerFunc
	rbac           gin.HandlerFunc
	casbin         gin.HandlerFunc
	limit          gin.HandlerFunc
	limiter        gin.HandlerFunc
	ratelimit      gin.HandlerFunc
	throttle       gin.HandlerFunc
	jwtauth        gin.HandlerFunc
	httprate       gin.HandlerFunc
	allow          gin.HandlerFunc
	echojwt        gin.HandlerFunc
	basicauth      gin.HandlerFunc
	keyauth        gin.HandlerFunc
	jwtware        gin.HandlerFunc
	nosurf         gin.HandlerFunc
	xsrf           gin.HandlerFunc
	authenticated  gin.HandlerFunc
	authorized     gin.HandlerFunc
	role           gin.HandlerFunc
	acl            gin.HandlerFunc
	guard          gin.HandlerFunc
	ensure         gin.HandlerFunc
	verify         gin.HandlerFunc
	login          gin.HandlerFunc
	oauth          gin.HandlerFunc
	oauth2         gin.HandlerFunc
	oidc           gin.HandlerFunc
	jwtmiddleware  gin.HandlerFunc
	cors           gin.HandlerFunc
	secure         gin.HandlerFunc
	protection     gin.HandlerFunc
	allowlist      gin.HandlerFunc
	whitelist      gin.HandlerFunc
	size           gin.HandlerFunc
	charset        gin.HandlerFunc
	https          gin.HandlerFunc
	helmet         gin.HandlerFunc
	tollbooth      gin.HandlerFunc
	logger         gin.HandlerFunc
}

func attach(r *gin.Router, m middleware) {
	r.Use(m.auth)           // want attachment
	r.Use(m.authn)          // want attachment
	r.Use(m.authz)          // want attachment
	r.Use(m.authenticate)   // want attachment
	r.Use(m.authenticator)  // want attachment
	r.Use(m.authentication) // want attachment
	r.Use(m.authorize)      // want attachment
	r.Use(m.authorizer)     // want attachment
	r.Use(m.authorization)  // want attachment
	r.Use(m.jwt)            // want attachment
	r.Use(m.csrf)           // want attachment
	r.Use(m.require)        // want attachment
	r.Use(m.required)       // want attachment
	r.Use(m.protect)        // want attachment
	r.Use(m.protected)      // want attachment
	r.Use(m.admin)          // want attachment
	r.Use(m.permission)     // want attachment
	r.Use(m.rbac)           // want attachment
	r.Use(m.casbin)         // want attachment
	r.Use(m.limit)          // want attachment
	r.Use(m.limiter)        // want attachment
	r.Use(m.ratelimit)      // want attachment
	r.Use(m.throttle)       // want attachment
	r.Use(m.jwtauth)        // want attachment
	r.Use(m.httprate)       // want attachment
	r.Use(m.allow)          // want attachment
	r.Use(m.echojwt)        // want attachment
	r.Use(m.basicauth)      // want attachment
	r.Use(m.keyauth)        // want attachment
	r.Use(m.jwtware)        // want attachment
	r.Use(m.nosurf)         // want attachment
	r.Use(m.xsrf)           // want attachment
	r.Use(m.authenticated)  // want attachment
	r.Use(m.authorized)     // want attachment
	r.Use(m.role)           // want attachment
	r.Use(m.acl)            // want attachment
	r.Use(m.guard)          // want attachment
	r.Use(m.ensure)         // want attachment
	r.Use(m.verify)         // want attachment
	r.Use(m.login)          // want attachment
	r.Use(m.oauth)          // want attachment
	r.Use(m.oauth2)         // want attachment
	r.Use(m.oidc)           // want attachment
	r.Use(m.jwtmiddleware)  // want attachment
	r.Use(m.cors)           // want attachment
	r.Use(m.secure)         // want attachment
	r.Use(m.protection)     // want attachment
	r.Use(m.allowlist)      // want attachment
	r.Use(m.whitelist)      // want attachment
	r.Use(m.size)           // want attachment
	r.Use(m.charset)        // want attachment
	r.Use(m.https)          // want attachment
	r.Use(m.helmet)         // want attachment
	r.Use(m.tollbooth)      // want attachment
	r.Use(m.logger)
}
