def problem(status, why):
    return {"why": why}, status


def ensure_open(shop):
    if shop.closed:
        raise ValueError(shop)  # want refusal.raise


def load(key):
    if not key:
        raise HTTPException(404)  # want refusal.raise
    return key


def parse(text):
    if not text:
        raise ValueError(text)  # want refusal.raise
    return text


def order(request, shop, items, form):
    if not request.user.is_authenticated:
        return redirect("/hello")  # want refusal.statement
    if shop.moved:
        return redirect("/shop")
    item = items.get(1) or abort(404)  # want refusal.statement
    if item.sold:
        return problem(409, "sold")  # want refusal.statement
    ensure_open(shop)  # want refusal.statement
    form.is_valid(raise_exception=True)  # want refusal.statement
    stock = load(item)  # want refusal.statement
    amount = parse(stock)
    if amount:
        return ensure_open(shop)
    return problem(200, "fine")


def profile(request):
    if request.user.is_staff:
        return page(request)
    return redirect("/")  # want refusal.statement


class Handler:
    def do_GET(self):
        if self.path:
            self.send_error(404)  # want refusal.http
            return  # want refusal.fallthrough
        if self.hidden:
            abort(403)  # want refusal.http
            return
        self.serve()
        if self.late:
            self.send_error(408)  # want refusal.http
            return


class Hosts:
    async def __call__(self, scope, receive, send):
        if scope["type"] == "lifespan":  # want refusal.shortcut
            await self.app(scope, receive, send)
            return
        if scope["host"] in self.hosts:  # want refusal.statement
            await self.app(scope, receive, send)
        else:
            response = PlainTextResponse("no", status_code=400)
            await response(scope, receive, send)


def join(request, code, shop):
    if code != shop.code:
        flash("No such code", "danger")
        return redirect("/")  # want refusal.statement
    if shop.full:
        messages.error(request, "Full")
        return redirect("/")  # want refusal.statement
    if shop.moved:
        flash("We have moved")
        return redirect("/new")
    if shop.old:
        shop.delete()
        flash("Deleted", "danger")
        return redirect("/")
    return page(request)


class Problem(Response):
    def __init__(self, text):
        super().__init__(text, status=422)


class Stale(Problem):
    pass


class Created(Response):
    status_code = 201


def closed():
    response = jsonify({})
    response.status_code = 403  # want refusal.http
    return response


def give_up(status, text):
    error = Failure(text)
    report(error)
    raise error  # want refusal.raise


def vet(form):
    if form.late:
        return Stale("late")  # want refusal.statement
    return None


def submit(form, shop):
    if shop.shut:
        return closed()  # want refusal.statement
    if shop.new:
        return Created()
    if form.empty:
        give_up(400, "empty")  # want refusal.statement
    problem = vet(form)
    if problem:
        return problem  # want refusal.statement
    cached = lookup(form)
    if cached:
        return cached
    policy.enforce_permission(form)  # want refusal.statement
    try:
        form.save()
    except Exception:
        return Problem("it broke")
    return page(form)
