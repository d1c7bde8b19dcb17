"""The top level of IPTC's Media Topics (CC BY 4.0), told by meaning, with no training."""

from functools import cache

import numpy as np

from segmentation.embeddings import embed

# The descriptions are our own.
TOPICS = {
    "arts, culture, entertainment and media": """a new film, its director and its actors;
        a singer's album tops the music charts; awards ceremony for films, music or books;
        a television series and its stars; theatre, dance, painting and museum exhibitions;
        an author's new novel; archaeologists find ancient treasures""",
    "conflict, war and peace": """troops and tanks advance as fighting spreads;
        air strikes and shelling kill civilians in the war; ceasefire and peace talks with rebels;
        a terrorist bomb attack by militants; security forces fire on protesters after a coup""",
    "crime, law and justice": """police arrest a suspect for murder;
        a court trial, with a judge and a jury's verdict; sentenced to prison for fraud or theft;
        a missing child and a kidnapping investigation; prosecutors bring criminal charges""",
    "disaster, accident and emergency incident": """an earthquake or flood destroys homes;
        a plane, train or bus crash kills passengers; firefighters battle a large fire;
        rescue teams search for survivors; an explosion or collapse injures people""",
    "economy, business and finance": """a company reports its quarterly profits and sales;
        shares rise and fall on the stock market; inflation, interest rates and economic growth;
        a takeover bid or merger between firms; oil prices, trade, exports and the dollar;
        banks, mortgages and house prices; a firm's debts, investors and bankruptcy;
        farmers, crops and the harvest; building railways, roads, airports and factories""",
    "education": """schools, teachers and pupils; university students and tuition fees;
        exam results and the curriculum""",
    "environment": """climate change and carbon emissions; pollution of air, rivers and seas;
        conservation of wildlife, forests and endangered species;
        waste, recycling and clean energy""",
    "health": """hospitals, doctors and patients; a virus outbreak, infections and vaccines;
        a new drug or treatment for cancer; diet, obesity and mental health""",
    "human interest": """the touching story of an ordinary person's kindness;
        a pet or zoo animal becomes famous; a royal wedding, a birthday or an odd record attempt""",
    "labour": """workers go on strike as unions demand higher pay;
        job cuts, unemployment and working conditions; pensions, retirement and the minimum wage""",
    "lifestyle and leisure": """holidays, travel and tourism; cooking, restaurants, food and wine;
        fashion, hobbies, homes and gardens""",
    "politics and government": """an election campaign, candidates and voters;
        the prime minister and the opposition argue in parliament;
        the president and congress debate a bill; ministers announce a government policy;
        a party leader resigns; diplomats and foreign ministers hold talks between countries""",
    "religion": """the pope, bishops and the church; worshippers pray at a mosque or temple;
        a religious festival or pilgrimage""",
    "science and technology": """scientists publish research and a discovery;
        a spacecraft, a rocket launch and astronomy; computers, software and the internet;
        mobile phones, gadgets and video game consoles;
        hackers, computer viruses and online security;
        robots and artificial intelligence""",
    "society": """migrants, refugees and asylum seekers; racism, discrimination and equal rights;
        poverty, homelessness and welfare; families, children and an ageing population""",
    "sport": """a football match, goals and the league table; a coach and a club sign a player;
        a tennis or golf champion wins the tournament; athletes win Olympic medals and set records;
        a rugby, cricket or basketball team beats its rival;
        an athlete is injured or banned for doping""",
    "weather": """the forecast is rain, wind and falling temperatures;
        a storm, hurricane or heavy snow is on its way; a heatwave with sunny skies""",
}
# A topic scores a soft maximum of its descriptions' cosines, at this temperature.
SOFTNESS = 0.04


def general_topics(vectors: np.ndarray, family: str) -> list[str]:
    """Return the general topic of each story, given the stories' embeddings."""
    scores = [np.exp(vectors @ own.T / SOFTNESS).sum(1) for own in _descriptions(family)]
    return [list(TOPICS)[n] for n in np.argmax(scores, 0)]


@cache
def _descriptions(family: str) -> list[np.ndarray]:
    parts = [[" ".join(part.split()) for part in text.split(";")] for text in TOPICS.values()]
    vectors = embed([part for own in parts for part in own], family)
    return np.split(vectors, np.cumsum([len(own) for own in parts])[:-1])
