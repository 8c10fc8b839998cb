from typing import Annotated, Literal

from pydantic import BaseModel, Field
from rest_framework import serializers


def notes(request, user, db, rows):
    Note.objects.filter(title="a", owner=user)  # want refusal.scope
    Note.objects.get(pk=request.user.pk)  # want refusal.scope
    Note.objects.exclude(Q(owner=user))
    Note.objects.create(owner=user)
    select(Note).where(Note.tenant_id == user.tenant_id, Note.id == 1)  # want refusal.scope
    select(Note).where((Note.user_id == user.id) & (Note.id == 1))  # want refusal.scope
    select(Note).where(Note.user_id == User.id)
    db.notes.find({"owner": user, "title": "a"})  # want refusal.scope
    db.execute("UPDATE notes SET user_id = ? WHERE id = ?")
    db.execute("DELETE FROM notes WHERE id = ? AND user_id = ?")  # want refusal.scope
    return [row for row in rows if row.owner == user]  # want refusal.scope


Name = Annotated[str, Field(min_length=1)]  # want refusal.constraint


class Order(BaseModel, extra="forbid"):  # want refusal.constraint
    name: Name  # want refusal.constraint
    amount: int = Field(1, gt=0, le=9, title="a")  # want refusal.constraint refusal.constraint
    note: Annotated[str, Field(min_length=0)]
    size: Literal["S", "M"]  # want refusal.constraint
    kind: Literal["order"]


class Plain:
    size: Literal["S", "M"]


class OrderSerializer(serializers.ModelSerializer):
    buyer = serializers.PrimaryKeyRelatedField(read_only=True)

    class Meta:
        read_only_fields = ["id", "paid"]  # want refusal.constraint
        extra_kwargs = {"pin": {"write_only": True, "label": "a"}}  # want refusal.constraint


def bills(project, key):
    Bill.query.filter(Bill.project_id == project.id)  # want refusal.scope
    Bill.query.join(Project).filter(Project.id == project.id)  # want refusal.scope
    Project.query.filter(Project.id == key)
    Page.objects.filter(site=key)  # want refusal.scope
    Page.objects.filter(site="docs")


def keys(user, now):
    Key.objects.filter(role="admin")
    Key.objects.filter(user=user, role="admin")  # want refusal.scope refusal.scope
    Key.objects.filter(deleted_at__isnull=True)  # want refusal.scope
    select(Key).where(Key.expires_at > now)  # want refusal.scope
    Key.get(Key.owner == user)  # want refusal.scope
    Key.get_or_none(owner=user)  # want refusal.scope


def inbox(request, viewer, blocked):
    conditions = [
        Message.to_user_id == viewer.id,  # want refusal.scope
        Message.from_user_id.not_in(blocked),  # want refusal.scope
        Message.kind == "text",
    ]
    conditions.append(Message.state == State.PUBLISHED)  # want refusal.scope
    query.filter(~Message.deleted)  # want refusal.scope
    Talk.objects.filter(speakers__in=[viewer])  # want refusal.scope
    Talk.objects.filter(event=request.event)  # want refusal.scope
    Talk.objects.filter(deleted=True)
    Profile.objects.filter(email=viewer.email)
    Talk.objects.exclude(hidden=True)  # want refusal.scope
    Talk.objects.exclude(pk=viewer.pk)
    return filter_talks(viewer, talks())  # want refusal.scope
