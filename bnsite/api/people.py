from django import forms
from django.contrib.auth.models import User
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.accounts.forms import PersonForm, TokenForm
from bnsite.accounts.models import Token, issue_token
from bnsite.accounts.roles import Role, role_of
from bnsite.accounts.users import add_user
from bnsite.api.forms import make_serializer, serializer_for, validated_form
from bnsite.workflows.people import change_user, reset_password

Secret = make_serializer(
    "Secret",
    id=serializers.IntegerField(),
    secret=serializers.CharField(help_text="It is shown only this once."),
)


class StandingForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    is_active = forms.BooleanField(required=False)


class UserSerializer(serializers.ModelSerializer[User]):
    role = serializers.SerializerMethodField()

    class Meta:
        model = User
        fields = ["id", "username", "role", "is_active"]

    def get_role(self, user: User) -> str:
        return role_of(user)


class TokenSerializer(serializers.ModelSerializer[Token]):
    class Meta:
        model = Token
        fields = ["id", "name", "created"]


class Users(viewsets.ReadOnlyModelViewSet[User]):
    queryset, serializer_class = (
        User.objects.prefetch_related("groups").order_by("pk"),
        UserSerializer,
    )
    permission_classes = [permissions.IsAdminUser]
    filterset_fields = ["username", "is_active"]

    @extend_schema(request=serializer_for(PersonForm), responses={201: Secret})
    def create(self, request: Request) -> Response:
        """The secret is the new person's password."""
        asked = validated_form(PersonForm, request).cleaned_data
        user, password = add_user(asked["username"], asked["role"])
        return Response({"id": user.pk, "secret": password}, 201)

    @extend_schema(request=serializer_for(StandingForm))
    def partial_update(self, request: Request, pk: int) -> Response:
        """Deactivating ends a person's logins, tokens, feeds and sockets."""
        user = self.get_object()
        now = {"role": role_of(user), "is_active": user.is_active}
        change_user(user, **validated_form(StandingForm, request, now).cleaned_data)
        return self.retrieve(request)

    @extend_schema(request=None, responses=Secret)
    @action(["POST"], True)
    def password(self, request: Request, pk: int) -> Response:
        """Generate a new one. It ends the person's lockout, logins, tokens and feed addresses."""
        user = self.get_object()
        return Response({"id": user.pk, "secret": reset_password(user)})

    @action(["GET"], False, permission_classes=[permissions.IsAuthenticated])
    def me(self, request: Request) -> Response:
        return Response(self.get_serializer(request.user).data)


class Tokens(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Token]):
    """Your own."""

    queryset, serializer_class = Token.objects.none(), TokenSerializer

    def get_queryset(self) -> QuerySet[Token]:
        return Token.objects.filter(owner=self.request.user.pk)

    @extend_schema(request=serializer_for(TokenForm), responses={201: Secret})
    def create(self, request: Request) -> Response:
        token, secret = issue_token(
            request.user.pk, validated_form(TokenForm, request).cleaned_data["name"]
        )
        return Response({"id": token.pk, "secret": secret}, 201)
