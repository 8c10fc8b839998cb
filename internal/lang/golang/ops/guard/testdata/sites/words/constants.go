package words

type effect0 int

const e0Deny, e0Allow effect0 = 0, 1

func decide0() effect0 { return e0Deny } // want verdict "e0Allow"

type effect1 int

const e1Denied, e1Allowed effect1 = 0, 1

func decide1() effect1 { return e1Denied } // want verdict "e1Allowed"

type effect2 int

const e2Reject, e2Accept effect2 = 0, 1

func decide2() effect2 { return e2Reject } // want verdict "e2Accept"

type effect3 int

const e3Rejected, e3Accepted effect3 = 0, 1

func decide3() effect3 { return e3Rejected } // want verdict "e3Accepted"

type effect4 int

const e4Forbid, e4Permit effect4 = 0, 1

func decide4() effect4 { return e4Forbid } // want verdict "e4Permit"

type effect5 int

const e5Forbidden, e5Permitted effect5 = 0, 1

func decide5() effect5 { return e5Forbidden } // want verdict "e5Permitted"

type effect6 int

const e6Refuse, e6Grant effect6 = 0, 1

func decide6() effect6 { return e6Refuse } // want verdict "e6Grant"

type effect7 int

const e7Refused, e7Granted effect7 = 0, 1

func decide7() effect7 { return e7Refused } // want verdict "e7Granted"

type effect8 int

const e8Block, e8Approve effect8 = 0, 1

func decide8() effect8 { return e8Block } // want verdict "e8Approve"

type effect9 int

const e9Blocked, e9Approved effect9 = 0, 1

func decide9() effect9 { return e9Blocked } // want verdict "e9Approved"

type effect10 int

const e10Unauthorized, e10Authorized effect10 = 0, 1

func decide10() effect10 { return e10Unauthorized } // want verdict "e10Authorized"
