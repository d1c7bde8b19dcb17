from asgiref.sync import async_to_sync


@async_to_sync
async def body(response):
    return b"".join([block async for block in response.streaming_content])
