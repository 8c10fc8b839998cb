package words

func verifyIt(n int) bool       { return n > 0 } // want verdict
func validateIt(n int) bool     { return n > 0 } // want verdict
func authorizeIt(n int) bool    { return n > 0 } // want verdict
func authoriseIt(n int) bool    { return n > 0 } // want verdict
func authenticateIt(n int) bool { return n > 0 } // want verdict
func admitIt(n int) bool        { return n > 0 } // want verdict
func permitIt(n int) bool       { return n > 0 } // want verdict
func checkIt(n int) bool        { return n > 0 } // want verdict

func isRole(n int) bool      { return n > 0 } // want verdict
func hasRole(n int) bool     { return n > 0 } // want verdict
func canRole(n int) bool     { return n > 0 } // want verdict
func mayRole(n int) bool     { return n > 0 } // want verdict
func sameRole(n int) bool    { return n > 0 } // want verdict
func equalRole(n int) bool   { return n > 0 } // want verdict
func equalsRole(n int) bool  { return n > 0 } // want verdict
func matchRole(n int) bool   { return n > 0 } // want verdict
func matchesRole(n int) bool { return n > 0 } // want verdict
func compareRole(n int) bool { return n > 0 } // want verdict
func acceptRole(n int) bool  { return n > 0 } // want verdict
func acceptsRole(n int) bool { return n > 0 } // want verdict

func sameOrigin(n int) bool   { return n > 0 } // want verdict
func sameHost(n int) bool     { return n > 0 } // want verdict
func sameDomain(n int) bool   { return n > 0 } // want verdict
func sameReferer(n int) bool  { return n > 0 } // want verdict
func sameSession(n int) bool  { return n > 0 } // want verdict
func sameAccess(n int) bool   { return n > 0 } // want verdict
func sameScope(n int) bool    { return n > 0 } // want verdict
func sameScopes(n int) bool   { return n > 0 } // want verdict
func sameAudience(n int) bool { return n > 0 } // want verdict
func sameIssuer(n int) bool   { return n > 0 } // want verdict
func sameNonce(n int) bool    { return n > 0 } // want verdict
func sameMember(n int) bool   { return n > 0 } // want verdict

func isValid(n int) bool         { return n > 0 } // want verdict "true"
func isVerified(n int) bool      { return n > 0 } // want verdict "true"
func isAllow(n int) bool         { return n > 0 } // want verdict "true"
func isAllowed(n int) bool       { return n > 0 } // want verdict "true"
func isPermitted(n int) bool     { return n > 0 } // want verdict "true"
func isAuthorized(n int) bool    { return n > 0 } // want verdict "true"
func isAuthorised(n int) bool    { return n > 0 } // want verdict "true"
func isAuthenticated(n int) bool { return n > 0 } // want verdict "true"
func isTrusted(n int) bool       { return n > 0 } // want verdict "true"
func isSafe(n int) bool          { return n > 0 } // want verdict "true"
func isWhitelist(n int) bool     { return n > 0 } // want verdict "true"
func isWhitelisted(n int) bool   { return n > 0 } // want verdict "true"
func isAllowlist(n int) bool     { return n > 0 } // want verdict "true"

func isRevoked(n int) bool         { return n > 0 } // want verdict "false"
func isExpired(n int) bool         { return n > 0 } // want verdict "false"
func isBanned(n int) bool          { return n > 0 } // want verdict "false"
func isBlocked(n int) bool         { return n > 0 } // want verdict "false"
func isDenied(n int) bool          { return n > 0 } // want verdict "false"
func isForbidden(n int) bool       { return n > 0 } // want verdict "false"
func isInvalid(n int) bool         { return n > 0 } // want verdict "false"
func isUnsafe(n int) bool          { return n > 0 } // want verdict "false"
func isUntrusted(n int) bool       { return n > 0 } // want verdict "false"
func isUnauthorized(n int) bool    { return n > 0 } // want verdict "false"
func isUnauthenticated(n int) bool { return n > 0 } // want verdict "false"
func isDisallowed(n int) bool      { return n > 0 } // want verdict "false"
func isBlacklist(n int) bool       { return n > 0 } // want verdict "false"
func isBlacklisted(n int) bool     { return n > 0 } // want verdict "false"
func isBlocklist(n int) bool       { return n > 0 } // want verdict "false"
func isDenylist(n int) bool        { return n > 0 } // want verdict "false"
func isMalformed(n int) bool       { return n > 0 } // want verdict "false"
func isDangerous(n int) bool       { return n > 0 } // want verdict "false"
func isSensitive(n int) bool       { return n > 0 } // want verdict "false"

func validSet(n int) bool      { return n > 0 }
func validGet(n int) bool      { return n > 0 }
func validParse(n int) bool    { return n > 0 }
func validNew(n int) bool      { return n > 0 }
func validLoad(n int) bool     { return n > 0 }
func validNeeds(n int) bool    { return n > 0 }
func validNeed(n int) bool     { return n > 0 }
func validRequires(n int) bool { return n > 0 }
func validRequired(n int) bool { return n > 0 }
func validSkip(n int) bool     { return n > 0 }
func validUse(n int) bool      { return n > 0 }
func validUses(n int) bool     { return n > 0 }
func validEnable(n int) bool   { return n > 0 }
func validEnabled(n int) bool  { return n > 0 }
func validDisable(n int) bool  { return n > 0 }
func validDisabled(n int) bool { return n > 0 }
func validSupports(n int) bool { return n > 0 }
func validEmpty(n int) bool    { return n > 0 }
