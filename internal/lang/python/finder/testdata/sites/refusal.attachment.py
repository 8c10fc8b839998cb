from typing import Annotated


def weekdays(view):
    def wrapper(request):
        if request.day > 5:
            raise PermissionDenied  # want refusal.raise
        return view(request)

    return wrapper


def timed(view):
    def wrapper(request):
        try:
            return view(request)
        except OSError:
            return "failed", 500  # want refusal.http

    return wrapper


@weekdays  # want refusal.attachment
@timed
@admin_only  # want refusal.attachment
def shop(request): ...


routes = [
    path("a/", weekdays(shop)),  # want refusal.attachment
    path("b/", timed(shop)),
    path("c/", permission_required("sell")(shop)),  # want refusal.attachment
    decorate([weekdays, timed], shop),  # want refusal.attachment
]


class Members(LoginRequiredMixin, Paged): ...  # want refusal.attachment


@method_decorator(login_required, name="dispatch")  # want refusal.attachment
class Page(Members, Paged, View):  # want refusal.attachment
    permission_classes = (IsAuthenticated, AllowAny)  # want refusal.attachment


def caller(token):
    if not token:
        raise HTTPException(401)  # want refusal.raise
    return token


def session():
    yield 1


Caller = Annotated[str, Depends(caller)]  # want refusal.attachment


@app.get("/", dependencies=[Depends(caller), Depends(session)])  # want refusal.attachment
def index(
    used: Caller,  # want refusal.attachment
    unused: Caller,  # want refusal.attachment
    name=Depends(caller),  # want refusal.attachment
    db=Depends(session),
):
    return used, name, db


app.add_middleware(GZipMiddleware)


def during(season):
    def decorate(view):
        def wrapper(request):
            if request.season == season:
                return view(request)
            raise Moved("/closed")  # want refusal.raise refusal.statement

        return wrapper

    return decorate


def local(view):
    def wrapper(request):
        if request.near:
            return view(request)
        return redirect("/far")  # want refusal.statement

    return wrapper


brake = Limiter()
hourly = brake.shared_limit("9/hour", scope="a")


@during("summer")  # want refusal.attachment
@local  # want refusal.attachment
@brake.limit("3/minute")  # want refusal.attachment
@hourly  # want refusal.attachment
@ratelimit(key="ip", rate="3/m")  # want refusal.attachment
@rows.limit(3)
def stall(request): ...


class Keys:
    def __call__(self, request):
        if not request.key:
            raise HTTPException(401)  # want refusal.raise
        return request.key

    def holder(self, request):
        keys = Keys()
        return keys(request)

    def needed(self, view):
        def wrapper(request):
            request.key = self.holder(request)
            return view(request)

        return wrapper


@door.needed  # want refusal.attachment
def vault(
    key=Depends(door.holder),  # want refusal.attachment
    user=Depends(sso.current_user),  # want refusal.attachment
    store=Depends(sso.user_store),
):
    return key, user, store


class Drafts:
    permission_classes = settings.DRAFTS  # want refusal.attachment
