from typing import Any

from django.db.models import QuerySet
from django.forms import model_to_dict
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.access import AdminsChange
from bnsite.api.forms import make_serializer, serializer_for, strings, validated_form
from bnsite.archive.forms import CollectionForm
from bnsite.archive.models import Collection
from bnsite.demo.loading import is_on_offer, load_demo, remove_demo
from bnsite.ingest.catalogue import settle_dates
from bnsite.ingest.forms import OrderForm
from bnsite.language_models.forms import GlossaryForm
from bnsite.recognition.fallbacks import NoOfferError, models_in_use
from bnsite.recognition.forms import ModelOfferForm
from bnsite.workflows.bin import discard
from bnsite.workflows.model_offers import act_on_offer
from bnsite.workflows.rescore import enqueue_rescoring

Count = make_serializer("Count", count=serializers.IntegerField())
Glossary = make_serializer("Glossary", glossary=serializers.CharField(allow_blank=True))
Model = make_serializer(
    "ModelInUse",
    **{
        name: serializers.CharField(allow_blank=True)
        for name in ("language", "model", "revision", "licence", "offer", "offer_licence")
    },
    passed_over=strings(),
    is_declined=serializers.BooleanField(),
)
ADMINS = [permissions.IsAdminUser]


class CollectionSerializer(serializers.ModelSerializer[Collection]):
    class Meta:
        model = Collection
        fields = [
            "id",
            "name",
            "language",
            "is_invented",
            "audience",
            "members",
            "quality",
            "model",
            "system",
            "segmenter",
            "trusts_captions",
            "chosen_models",
        ]
        extra_kwargs = {"members": {"required": False}}

    def to_representation(self, instance: Collection) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if not self.context["request"].user.is_staff:
            del shown["members"]
        return shown


class Collections(viewsets.ReadOnlyModelViewSet[Collection]):
    """The collections that you may see."""

    queryset, serializer_class = Collection.objects.none(), CollectionSerializer
    permission_classes = [AdminsChange]
    filterset_fields = ["name", "language"]

    def get_queryset(self) -> QuerySet[Collection]:
        return Collection.objects.visible_to(self.request.user).prefetch_related("members")

    @extend_schema(request=serializer_for(CollectionForm), responses={201: CollectionSerializer})
    def create(self, request: Request) -> Response:
        """Without an audience, it is for admins and any `members`."""
        return Response(self.get_serializer(_save(request)).data, 201)

    @extend_schema(request=serializer_for(CollectionForm))
    def partial_update(self, request: Request, pk: int) -> Response:
        """New `members` with no `audience` make it for admins and chosen people."""
        found = self.get_object()
        now = model_to_dict(found) | {"members": [user.pk for user in found.members.all()]}
        _save(request, now, instance=found)
        return self.retrieve(request)

    def destroy(self, request: Request, pk: int) -> Response:
        """Put it in the bin."""
        discard(self.get_object())
        return Response(status=204)

    @extend_schema(request=None, responses=Count)
    @action(["POST"], True)
    def rescore(self, request: Request, pk: int) -> Response:
        return Response({"count": enqueue_rescoring(self.get_object())})

    @extend_schema(
        request={
            "application/json": Glossary,
            "multipart/form-data": serializer_for(GlossaryForm, "GlossaryFile"),
        },
        responses=Glossary,
    )
    @action(["GET", "PUT"], True, permission_classes=ADMINS)
    def glossary(self, request: Request, pk: int) -> Response:
        found = self.get_object()
        if request.method == "PUT":
            validated_form(GlossaryForm, request, {"glossary": found.glossary}, instance=found)
            found.save(update_fields=["glossary"])
        return Response({"glossary": found.glossary})

    @extend_schema(request=serializer_for(OrderForm), responses=Count)
    @action(["POST"], True, "date-order")
    def date_order(self, request: Request, pk: int) -> Response:
        """Say how to read the dates in file names that read two ways."""
        found = self.get_object()
        return Response(
            {"count": settle_dates(found, validated_form(OrderForm, request).cleaned_data["dates"])}
        )

    @extend_schema(responses=Model(many=True), filters=False)
    @action(["GET"], True, permission_classes=ADMINS, pagination_class=None)
    def models(self, request: Request, pk: int) -> Response:
        """Its acoustic models with their revisions and licences, and any better one on offer."""
        return Response([vars(used) for used in models_in_use(self.get_object())])

    @extend_schema(request=serializer_for(ModelOfferForm), responses=Count)
    @action(["POST"], True, "model-offer")
    def model_offer(self, request: Request, pk: int) -> Response:
        """Try the first choice now, move to it, or stay. The count is of recordings to redo."""
        found = self.get_object()
        try:
            count = act_on_offer(found, validated_form(ModelOfferForm, request).cleaned_data)
        except NoOfferError as error:
            raise exceptions.ParseError(str(error)) from error
        return Response({"count": count})

    @extend_schema(request=None, responses={204: None})
    @action(["POST", "DELETE"], False)
    def demo(self, request: Request) -> Response:
        """Load the demo into an empty archive, or remove it for good."""
        if request.method == "DELETE":
            remove_demo()
        elif is_on_offer():
            load_demo()
        return Response(status=204)


def _save(request: Request, now: dict[str, Any] | None = None, **options: Any) -> Collection:
    given = request.data if isinstance(request.data, dict) else {}
    follows = "members" in given and "audience" not in given
    return validated_form(CollectionForm, request, now, follows_members=follows, **options).save()
